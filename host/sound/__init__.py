"""Making the sound device heard: samples, a WAV file, and the loudspeaker."""
