from django.urls import path

from memory.overview import views

urlpatterns = [
    path("", views.overview, name="overview"),
    path("news/", views.all_news, name="news"),
    path("overview/bound/", views.bound, name="overview-bound"),
    path("overview/loose/", views.loose, name="overview-loose"),
    path("overview/cases/", views.cases, name="overview-cases"),
    path("overview/findings/", views.findings, name="overview-findings"),
]
