"""The built-in sound: fonts, the sampler, the mix and the audio device."""
