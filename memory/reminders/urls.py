from django.urls import path

from memory.reminders import views

urlpatterns = [
    path("reminders/", views.reminders_page, name="reminders"),
    path("reminders/change/", views.change, name="reminders-change"),
    path("reminders/date/", views.date_dialog, name="reminders-date"),
    path("reminders/reading/", views.reading, name="reminders-reading"),
]
