import asyncio
import time
from functools import partial

import pytest
from sqlalchemy import event, insert, select

from rps_widgets.server import accounts
from rps_widgets.server.database import open_database
from rps_widgets.server.limits import Limits
from rps_widgets.server.protocol import ServerError
from rps_widgets.server.schema import users
from rps_widgets.server.store import Store

pytestmark = pytest.mark.anyio


@pytest.fixture
def engine():
    return open_database(None)


@pytest.fixture
async def store(engine):
    store = Store(engine, Limits(), before_commit=lambda context: None)
    yield store
    store.close()


def arrival(name):
    return partial(accounts.add_user, name=name, password_hash=None)


def stored_names(engine):
    with engine.connect() as other:
        return list(other.scalars(select(users.c.name).order_by(users.c.id)))


async def test_jobs_that_wait_together_share_a_commit_and_keep_their_order(store, engine):
    commits = []
    event.listen(engine, "commit", commits.append)
    names = [f"guest {number}" for number in range(20)]
    done = await asyncio.gather(*(store.run(arrival(name)) for name in names))
    assert [user.name for user, _ in done] == stored_names(engine) == names
    assert len(commits) == 1


async def test_a_job_that_fails_leaves_nothing_and_takes_no_other_with_it(store, engine):
    def halfway(context):
        arrival("half")(context)
        raise ServerError("no")

    jobs = arrival("ada"), halfway, arrival("bob")
    _, refusal, _ = await asyncio.gather(*map(store.run, jobs), return_exceptions=True)
    assert str(refusal) == "no"
    assert stored_names(engine) == ["ada", "bob"]


async def test_a_caller_that_gives_up_does_not_hold_up_the_others(store):
    first, second = (asyncio.create_task(store.run(arrival(name))) for name in ("ada", "bob"))
    await asyncio.sleep(0)
    first.cancel()
    assert (await second)[0].name == "bob"


async def test_a_race_lost_to_another_process_is_run_again(store, engine, caplog):
    row = {"name": "ada", "account": "ada", "seen_at": 0}

    def register(context):
        if context.db.scalar(select(users.c.id)):
            return "taken"
        with engine.begin() as other:
            other.execute(insert(users), row)
        return context.db.execute(insert(users), row)

    assert (await store.run(register))[0] == "taken"
    assert "The database failed" not in caplog.text


async def test_a_stall_is_an_outage(store, monkeypatch):
    await store.run(arrival("ada"))
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    await store.run(arrival("bob"))
    assert store.up_since == later
