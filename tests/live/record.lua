-- Open the session in arg[1], record eight bars and a bit at its 120 bpm, and save.
assert(AudioEngine:set_backend("JACK", "ardour", ""))
assert(load_session(arg[1], "session"))
ARDOUR.config():set_send_midi_clock(true)
local by_user = ARDOUR.TransportRequestSource.TRS_UI
sleep(1)
assert(AudioEngine:connect("Keyboard:port", "ardour:Piano/midi_in 1") == 0)
Session:maybe_enable_record(false)
Session:request_roll(by_user)
for _ = 1, 600 do
  if Session:transport_sample() > 16.5 * 48000 then break end
  sleep(0.1)
end
Session:request_stop(false, false, by_user)
sleep(1)
assert(Session:save_state("", false, false, false, false, false) == 0)
close_session()
