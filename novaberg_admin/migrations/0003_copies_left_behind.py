"""Release 0.1.0 corrected, retired and renamed without the copies. The worker catches up."""

from django.db import migrations

MARK = """
    UPDATE novaberg_admin_change c SET caught_up = false
    WHERE NOT is_undo
    AND NOT EXISTS (SELECT FROM novaberg_admin_change WHERE reverts_id = c.id)
    AND EXISTS (
        SELECT FROM novaberg_admin_item WHERE change_id = c.id AND (
            "table" IN ('lzg', 'note') AND after ? 'text'
            OR "table" = 'lzg' AND after @> '{"active": false}'
        )
    )
    OR EXISTS (
        SELECT FROM novaberg_admin_item WHERE change_id = c.id AND (
            "table" = 'entity' AND after ? 'name'
            OR "table" = 'fact' AND after ?| '{subject_id,object_id}'
        )
    )
"""


class Migration(migrations.Migration):
    dependencies = [("novaberg_admin", "0002_raw_values_and_copies")]
    operations = [migrations.RunSQL(MARK, migrations.RunSQL.noop)]
