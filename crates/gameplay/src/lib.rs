//! A character, vehicles, fields and ready-made assemblies for the jostle2d physics engine.
