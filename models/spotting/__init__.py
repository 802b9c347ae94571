"""Finding the stretch of frames that recurs with one meaning, and spotting it again. It knows of no sound or motion."""
