-- Builds the session behind MILES/MILES.template. With JACK and `miles --midi-api jack` running:
--   ardour7-lua make-template.lua NEW_FOLDER
-- The template is written as NEW_FOLDER/MILES.ardour. JACK must have a port called system:midi_capture_1.
assert(AudioEngine:set_backend("JACK", "ardour", ""))
assert(create_session(arg[1], "session", 48000))

local function new_track(name)
  local midi_in = ARDOUR.ChanCount(ARDOUR.DataType("midi"), 1)
  local stereo_out = ARDOUR.ChanCount(ARDOUR.DataType("audio"), 2)
  local synth = ARDOUR.LuaAPI.new_plugin_info("https://community.ardour.org/node/7596", ARDOUR.PluginType.LV2)
  local track = Session:new_midi_track(midi_in, stereo_out, true, synth, nil, nil, 1, name,
    ARDOUR.PresentationInfo.max_order, ARDOUR.TrackMode.Normal, true):front()
  sleep(0.3)
  track:input():midi(0):disconnect_all()
  return track
end

local function armed_track(name, source)
  local track = new_track(name)
  assert(track:input():midi(0):connect(source) == 0)
  track:rec_enable_control():set_value(1, PBD.GroupControlDisposition.NoGroup)
  return track
end

local piano = armed_track("Piano", "system:midi_capture_1")
assert(piano:output():midi(0):connect("MILES In:MILES In") == 0)
armed_track("MILES", "MILES Out:MILES Out")
assert(new_track("Chords"):output():midi(0):connect("MILES Chords:MILES Chords") == 0)
assert(AudioEngine:connect("ardour:MIDI Clock out", "MILES In:MILES In") == 0)
sleep(0.5)
assert(Session:save_state("MILES", false, false, true, false, false) == 0)
close_session()
