"""The sample clinic, in the generated models."""

from datetime import UTC, date, datetime

import models as m
from server.services import DefaultService

VISITS = {"c1": [], "c2": [m.RecordVisit(id="v1", day=date(2030, 2, 1), status="booked")]}


class Default(DefaultService[object]):
    def facts(self, *, principal, body):
        return m.FactsReply(fields=m.FactsReplyFields(open_now=True))

    def by_number(self, *, principal, body):
        return m.ByNumberReply(customer="c1")

    def by_identifier(self, *, principal, body):
        return m.ByIdentifierReply(customer="c1" if body.identifier.born.year == 1990 else None)

    def profile(self, *, principal, body):
        return m.ProfileReply(fields=m.ProfileReplyFields(first_name="Sam"))

    def records_mobile(self, *, principal, body):
        mobile = m.RecordsMobileReplyRecordsItem(
            parts=m.RecordMobile(value="+15550100"), since=datetime(2000, 1, 1, tzinfo=UTC)
        )
        return m.RecordsMobileReply(records=[mobile])

    def records_visit(self, *, principal, body):
        records = [m.RecordsVisitReplyRecordsItem(parts=v) for v in VISITS[body.customer]]
        return m.RecordsVisitReply(records=records)

    def check_questions(self, *, principal, body):
        return m.CheckQuestionsReply(right=body.answers.last_bill == "42.50")

    def send_approval(self, *, principal, body):
        return m.SendApprovalPostResponse()

    def check_approval(self, *, principal, body):
        return m.CheckApprovalReply(right=body.answer == "246810")

    def subjects(self, *, principal, body):
        child = m.SubjectsReplySubjectsItem(customer="c2", role="parent", label="Alex")
        return m.SubjectsReply(subjects=[child])

    def actions_list(self, *, principal, body):
        visits = VISITS[body.customer]
        returns = m.ActionsListReplyReturns(visits=visits, next=visits[0] if visits else None)
        return m.ActionsListReply(returns=returns)

    def actions_move(self, *, principal, body):
        return m.ActionsMoveReply(reference="REF-1001")

    def handoff(self, *, principal, body):
        return m.HandoffPostResponse()
