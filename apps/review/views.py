from rest_framework.request import Request

from apps.accounts.authentication import caller_of
from apps.core.endpoints import Endpoint
from apps.matches.api.reading import MatchRoute
from apps.review import reports
from apps.review.shapes import FiledReport, NewReport, filed


class Reports(MatchRoute):
    @Endpoint(
        "report_seat", {201: FiledReport}, body=NewReport, errors=("not_seated", "limit_reached")
    )
    def post(self, request: Request, match_id: str, body: NewReport) -> FiledReport:
        """Report another seat to the staff.

        The same report sent again gets the first one back.
        """
        return filed(reports.file(match_id, caller_of(request).id, body))
