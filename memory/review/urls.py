from django.urls import path

from memory.review import views
from memory.review.queues import CONTRADICTIONS, REPEATS

urlpatterns = [
    path("review/", views.deck, name="review"),
    path("review/repeats/preview/", views.fold_preview, name="fold-preview"),
    path("review/repeats/answer/", views.answer_repeats, name="repeats-answer"),
    path("review/contradictions/answer/", views.answer_contradiction, name="contradictions-answer"),
]
for queue in REPEATS, CONTRADICTIONS:
    of = {"queue": queue}
    urlpatterns += [
        path(f"review/{queue}/", views.deck, of, name=queue),
        path(f"review/{queue}/heading/", views.heading, of, name=f"{queue}-heading"),
        path(f"review/{queue}/cards/", views.more_cards, of, name=f"{queue}-cards"),
        path(f"review/{queue}/card/", views.one_card, of, name=f"{queue}-card"),
    ]
