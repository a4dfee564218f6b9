import asyncio
import logging

import pytest

from rps_widgets.online import ServerError
from rps_widgets.server import accounts
from rps_widgets.server.names import look_alike_keys
from tests.server.wire import PASSWORD, Wire

pytestmark = pytest.mark.anyio


async def test_an_account_holds_its_name_in_any_case(url, enter):
    ada, other = await enter(url), await enter(url)
    await ada.register("Ada", PASSWORD)
    with pytest.raises(ServerError, match="there is an account called 'ADA': log in"):
        await other.register("ADA", PASSWORD)
    with pytest.raises(ServerError, match="there is an account called 'ada': choose another"):
        await other.guest(" ada")
    with pytest.raises(ServerError, match="wrong"):
        await other.login("ada", "not her password")


@pytest.mark.parametrize(
    ("name", "password", "cause"),
    [
        ("  ", PASSWORD, "1 to 24"),
        ("a" * 25, PASSWORD, "1 to 24"),
        ("a\x1b[2J", PASSWORD, "invisible"),
        ("a\0", PASSWORD, "invisible"),
        ("Computer 1", PASSWORD, "confusing"),
        ("Y\u043eu", PASSWORD, "confusing"),
        ("bob (guest)", PASSWORD, "confusing"),
        ("bob\uff08Gu\u0435st)", PASSWORD, "confusing"),
        ("bob\ufe0f", PASSWORD, "invisible"),
        ("\u3164", PASSWORD, "invisible"),
        ("\u2800\u2800", PASSWORD, "invisible"),
        ("\u0301", PASSWORD, "invisible"),
        ("ada", "short", "8 to 256"),
        ("ada", "x" * 5000, "at most 4,096 bytes"),
    ],
    ids=range(14),
)
async def test_a_bad_name_or_password_is_refused_with_its_cause(url, enter, name, password, cause):
    with pytest.raises(ServerError, match=cause):
        await (await enter(url)).register(name, password)


async def test_failed_logins_slow_that_account_and_no_other(url, enter):
    clients = [await enter(url) for _ in range(9)]
    await clients[0].register("ada", PASSWORD)
    await clients[0].register("bob", PASSWORD)
    guesses = (client.login("ada", "a wrong guess") for client in clients)
    answers = [str(answer) for answer in await asyncio.gather(*guesses, return_exceptions=True)]
    assert any("too many wrong passwords" in answer for answer in answers)
    await clients[1].login("bob", PASSWORD)  # from the same address
    assert "bob" in [person.name for person in (await clients[1].lobby()).people]


async def test_logging_out_ends_the_token_on_every_connection(url):
    first, second = await Wire.to(url, "ada"), await Wire.to(url)
    await second.ask("return", token=first.token)
    await first.ask("logout")
    assert await second.next("signed_out")
    assert (await second.ask("lobby"))["code"] == "login"
    assert (await second.ask("return", token=first.token))["code"] == "login"


async def test_no_password_or_token_is_logged_or_stored(url, caplog, data_folder):
    caplog.set_level(logging.DEBUG)
    wire = await Wire.to(url)
    token = (await wire.ask("register", name="ada", password=PASSWORD))["result"]["token"]
    await wire.ask("login", name="ada", password=PASSWORD, extra=token)
    await wire.ask("return", token=token)
    stored = b"".join(file.read_bytes() for file in data_folder.iterdir())
    assert b"$argon2id$" in stored
    for secret in (PASSWORD, token):
        assert secret not in caplog.text
        assert secret.encode() not in stored


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Ada\u00a0King", "Ada King"),
        ("山田\u3000太郎", "山田 太郎"),
        ("علی\u200cرضا", "علی\u200cرضا"),
        ("ada ❤\ufe0f 1\ufe0f\u20e3", "ada ❤\ufe0f 1\ufe0f\u20e3"),
        ("Сергей (7b)", "Сергей (7b)"),
        ("ada 👩\u200d💻", "ada 👩\u200d💻"),
    ],
)
async def test_a_name_may_be_written_as_its_language_writes_it(guest, typed, shown):
    assert [person.name for person in (await (await guest(typed)).lobby()).people] == [shown]


@pytest.mark.parametrize(
    ("taken", "twin", "cause"),
    [
        ("ada", "a\u200cda", "invisible"),
        ("Zoë", "Zoë\u200d", "there is an account"),
        ("Zoë", "Zoë\ufe00", "looks like"),
        ("ada", "\u0430d\u0430", "looks like"),
        ("bob", "\u0412OB", "looks like"),
        ("Ian", "lan", "looks like"),
        ("ian", "I\u0430n", "looks like"),
    ],
)
async def test_a_look_alike_makes_no_second_account_and_no_guest(url, enter, taken, twin, cause):
    await (await enter(url)).register(taken, PASSWORD)
    with pytest.raises(ServerError, match=cause):
        await (await enter(url)).register(twin, PASSWORD)
    with pytest.raises(ServerError, match=cause):
        await (await enter(url)).guest(twin)


def test_names_that_only_resemble_each_other_are_told_apart():
    different = ["ali", "all", "ada", "adá", "Иван", "Ivan", "علی", "عمر", "山田", "山口"]
    keys = [key for name in different for key in look_alike_keys(name)]
    assert len(keys) == len(set(keys))


async def test_a_device_that_has_logged_in_is_not_locked_out_by_others(url, enter, monkeypatch):
    monkeypatch.setattr(accounts, "FREE_TRIES", -10)  # one wrong guess then locks for minutes
    ada, eve = await enter(url), await enter(url)
    await ada.register("ada", PASSWORD)
    await ada.logout()
    await eve.register("eve", PASSWORD)  # her own account's token proves nothing for Ada's
    for cause in ("is wrong", "too many"):
        with pytest.raises(ServerError, match=cause):
            await eve.login("ada", "a wrong guess")
    await ada.login("ada", PASSWORD)
    for client, cause in ((eve, "too many"), (ada, "is wrong"), (ada, "too many")):
        with pytest.raises(ServerError, match=cause):
            await client.login("ada", "a wrong guess")
