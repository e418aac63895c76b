from dashboard.jobs import registry
from dashboard.mirror import page_sync, poller
from dashboard.mirror.models import Feed

registry.periodic(poller.ROUND_SECONDS)(poller.run)
poller.reader(Feed.PAGES, interval=poller.NEXT_ROUND_SECONDS)(page_sync.read)
