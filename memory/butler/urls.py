from django.urls import path

from memory.butler.views import deck, drafts, frame, listing, sure

urlpatterns = [
    path("butler/", deck.deck, name="butler"),
    path("butler/cards/", deck.more_cards, name="butler-cards"),
    path("butler/cards/<str:ref>/", deck.one_card, name="butler-card"),
    path("butler/cards/<str:ref>/answer/", deck.answer, name="butler-answer"),
    path("butler/draft/", drafts.suggestions, name="butler-draft"),
    path("butler/list/", listing.listing, name="butler-list"),
    path("butler/decisions/", listing.decide, name="butler-decide"),
    path("butler/counts/", frame.counts, name="butler-counts"),
    path("butler/sure/", sure.sure, name="butler-sure"),
]
