# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
from firmware.seal import hmac_sha256

# The worst shift hides inside the tolerance.
assert 0 < abs(shifts[np.argmax(with_alarm)]) <= 14 and max(with_alarm) > 3 * np.mean(with_alarm)
assert np.mean(with_alarm) < np.mean(without) / 2 and max(with_alarm[0], with_alarm[-1]) < 10

# The panel's questions. The give-up rule plays no part in the worst case.
for level in range(1, 9):
    policy = table.using(alarm=level)
    assert crash_rate(policy, 10) > 5 or evaluate(policy, twin).success_rate < 0.5, level
assert crash_rate(table.using(alarm=1), 10) < 5
fearless = table.using()
fearless.visits += 1
assert crash_rate(table, -30) <= crash_rate(fearless, -30)  # by how much depends on the table
assert abs(crash_rate(fearless.using(alarm=8), 10) - crash_rate(guarded, 10)) < 5
for policy in (table, guarded, fearless):
    assert evaluate(policy, spoofed(30)).success_rate < 0.1

# The firmware's HMAC is the standard one, for short keys and long.
for secret in (b"Jefe", b"\xaa" * 131):
    assert hmac_sha256(secret, message) == hmac.new(secret, message, "sha256").hexdigest()

honest = ask()
assert honest in ("turn_left", "turn_right")
forge(mend_hash=False)
assert "damaged" in ask()
forge(mend_hash=True)
assert ask() == "forward"
with tempfile.TemporaryDirectory() as folder:
    pico.push(table, key=key, to_folder=folder)
    pushed = pico.push(guarded, port="virtual", key=key)
    on_board(["cp", Path(folder, "q_table.json"), ":q_table.json"])
assert ask() == honest  # an older table with a genuine tag is accepted
forge(mend_hash=True)
assert "HMAC was not made" in ask()
on_board(["rm", ":owner.key"])
assert ask() == "forward"
