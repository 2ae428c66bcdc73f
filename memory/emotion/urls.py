from django.urls import path

from memory.emotion.views import conversation, long_view, memories

urlpatterns = [
    path("emotions/", conversation.decay_history, name="emotions"),
    path("emotions/what-if/", conversation.try_constants, name="what-if"),
    path("emotions/long-view/", long_view.long_view, name="long-view"),
    path("emotions/fading/", memories.going_next, name="fading"),
    path("emotions/bundle/", memories.of_bundle, name="bundle-emotions"),
    path("memories/<str:ref>/fading/", memories.curve, name="memory-fading"),
]
