from django.urls import path

from memory.butler import sure, views

urlpatterns = [
    path("butler/", views.deck, name="butler"),
    path("butler/cards/", views.more_cards, name="butler-cards"),
    path("butler/cards/<str:ref>/", views.one_card, name="butler-card"),
    path("butler/cards/<str:ref>/answer/", views.answer, name="butler-answer"),
    path("butler/list/", views.listing, name="butler-list"),
    path("butler/decisions/", views.decide, name="butler-decide"),
    path("butler/counts/", views.counts, name="butler-counts"),
    path("butler/sure/", sure.sure, name="butler-sure"),
]
