from django.urls import path

from memory.recall.views import panels, recall, search

urlpatterns = [
    path("recall/", recall.page, name="recall"),
    path("recall/answer/", recall.answer, name="recall-answer"),
    path("recall/waiting/", recall.waiting, name="recall-waiting"),
    path("recall/turns/<int:turn_id>/", panels.turn, name="turn-replay"),
    path("memories/<str:ref>/recalled/", panels.recalled, name="memory-recalled"),
    path("search/", search.page, name="search"),
    path("search/meaning/", search.by_meaning, name="search-meaning"),
]
