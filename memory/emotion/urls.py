from django.urls import path

from memory.emotion import bundle, fading, views

urlpatterns = [
    path("emotions/", views.replay, name="emotions"),
    path("emotions/long-view/", views.long_view, name="long-view"),
    path("emotions/what-if/", views.try_constants, name="what-if"),
    path("emotions/fading/", fading.going_next, name="fading"),
    path("emotions/bundle/", bundle.emotions, name="bundle-emotions"),
    path("memories/<str:ref>/fading/", fading.curve, name="memory-fading"),
]
