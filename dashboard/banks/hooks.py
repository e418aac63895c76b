from dashboard import hooks
from dashboard.banks import attention, lost_sources

hooks.attention.register(attention.stored)
hooks.failures.register(attention.failures)
hooks.gone.register(attention.deleted_bank)
hooks.page_states.register(lost_sources.page_states)
