//! Point masses for the jostle2d physics engine: springs, ropes, cloth, soft bodies and grains.
