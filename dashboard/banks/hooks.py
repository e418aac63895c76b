from dashboard import hooks
from dashboard.banks import attention

hooks.attention.register(attention.stored)
