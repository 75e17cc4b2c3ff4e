"""Makes the scenario's backend fault strike the requests of an app's main process."""

from onlooker_drivers.desktop.main_process import Call
from onlooker_drivers.services.backend_faults import ERROR_BODY, BackendFault


def main_process_call(fault: BackendFault | None) -> Call:
    """The call that tells main_process_scripts/requests.js of the fault."""
    described = fault and {"name": str(fault), "status": fault.status, "stalls": fault.stalls, "body": ERROR_BODY}
    return "setBackendFault", (described,)
