from django.urls import path

from memory.health import views

urlpatterns = [
    path("health/", views.health, name="health"),
    path("health/<slug:check>/", views.findings, name="health-check"),
    path("health/<slug:check>/preview/", views.preview, name="health-preview"),
    path("health/<slug:check>/repair/", views.repair, name="health-repair"),
    path("health/<slug:check>/dismiss/", views.leave, name="health-dismiss"),
]
