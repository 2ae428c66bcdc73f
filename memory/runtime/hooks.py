"""What this app adds to those below it."""

from memory.runtime import following, warming
from memory.stores.layout import create_tables
from novaberg_admin import preparation, serving

preparation.embedded_steps.append(create_tables)
serving.warm_ups.extend([warming.compile_templates, warming.read_largest_pairs])
serving.before_requests.append(following.before_request)
