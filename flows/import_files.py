from prefect import flow

from kade.admin.importing import running
from kade.flows.outcomes import reported
from kade.models.runs import Ending
from kade.models.users import OWNER
from kade.steps.endings import failed
from kade.steps.faults import StepFailed
from kade.tasks.delivery import send_outbox
from kade.tasks.importing import give_up_import, read_and_store


@flow(name="import-files")
@reported
def import_files(import_id: int = 0, user_id: str = OWNER) -> Ending:
    """Read another app's export up to its preview or, once that is accepted, store it in small batches.

    Kade starts a run for each of the two. Ends as Previewed, Imported, Refused for a file it cannot read, or GaveUp.
    """
    try:
        ending = running.ending(read_and_store(import_id))
    except StepFailed as failure:
        if failure.passing:
            return failed("LeftWaiting", str(failure))
        give_up_import(import_id, failure.for_user)
        ending = failed("GaveUp", str(failure))
    send_outbox(user_id)
    return ending
