from django.urls import path

from memory.authoring.views import keeping, splitting, writing

urlpatterns = [
    path("add/", writing.add, name="memory-add"),
    path("add/offers/", writing.offered, name="add-offers"),
    path("add/preview/", writing.preview, name="add-preview"),
    path("memories/<str:ref>/succession/", writing.succession, name="succession"),
    path("memories/<str:ref>/split/", splitting.split, name="split"),
    path("pins/", keeping.pins, name="pins"),
    path("weights/", keeping.weights, name="weights"),
]
