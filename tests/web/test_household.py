"""What a member may not take from the owner."""

from kade.admin import household
from kade.domain.people import spend


def budget(kade):
    with kade.runtime.reading("sam") as scope:
        return spend.budget(scope, kade.runtime.settings.kade_monthly_budget)


def test_a_member_can_lower_their_budget_and_only_the_owner_can_raise_its_ceiling(kade):
    with kade.client(kade.add_user("sam")) as sam:
        reply = sam.post("/run", json={"context": "set my budget to $10000"}).json()["reply"]
        assert "$10.00 at most" in reply
        assert sam.patch("/users/sam/preferences?confirm=true", json={"monthly_budget": 11}).status_code == 400
        assert budget(kade) == 10
        household.set_budget(kade.runtime, "sam", 25)
        assert budget(kade) == 25
        assert sam.patch("/users/sam/preferences", json={"monthly_budget": 2}).is_success
        assert budget(kade) == 2


def test_the_owners_profile_is_neither_shown_to_a_member_nor_sent_with_their_messages(kade):
    (folder := kade.runtime.prompts.folder).mkdir()
    (folder / "profile.md").write_text("The user is in the middle of a divorce.")
    with kade.client(kade.add_user("sam")) as sam:
        for path in ("/prompts", "/status"):
            assert ("divorce" in kade.root.get(path).text, "divorce" in sam.get(path).text) == (True, False)
    assert "divorce" not in kade.runtime.prompts.for_user("sam").system("profile", mode_hint="profile")
