from django.urls import path

from timeline.views import calendar, editor, entry, files

urlpatterns = [
    path("timeline/", calendar.agenda, name="timeline"),
    path("timeline/month/", calendar.month, name="timeline-month"),
    path("timeline/year/", calendar.year, name="timeline-year"),
    path("timeline/new/", editor.editor, name="entry-new"),
    path("timeline/import/", files.import_page, name="timeline-import"),
    path("timeline/import/<int:id>/", files.imported, name="timeline-imported"),
    path("timeline/export/", files.export, name="timeline-export"),
    path("timeline/<int:id>/", entry.entry_page, name="entry"),
    path("timeline/<int:id>/edit/", editor.editor, name="entry-edit"),
    path("timeline/<int:id>/advance/", entry.advance, name="entry-advance"),
    path("timeline/<int:id>/retire/", entry.retire, name="entry-retire"),
    path("timeline/<int:id>/restore/", entry.restore, name="entry-restore"),
]
