from django.urls import path

from memory.changes import views

urlpatterns = [
    path("changes/", views.changes, name="changes"),
    path("changes/<int:id>/", views.change, name="change"),
    path("changes/<int:id>/undo/", views.undo, name="undo"),
    path("changes/<int:id>/redo/", views.redo, name="redo"),
    path("memories/<str:ref>/history/", views.history, name="history"),
]
