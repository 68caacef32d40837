//! The list of demos, each with a line on what to try.

use super::Source::{Bundled, Code, Compared, Standard};
use super::{Demo, Group, billiards, events, fields, games, obstacles, rays, slingshot, soft, toys, vehicles};
use crate::{SolverKind, Tool};

/// The demos, under their headings.
pub const GROUPS: &[Group] = &[
    Group { title: "Play", demos: PLAY },
    Group { title: "Soft things", demos: SOFT },
    Group { title: "Liquids", demos: LIQUIDS },
    Group { title: "Joints", demos: JOINTS },
    Group { title: "Shapes and surfaces", demos: SURFACES },
    Group { title: "Fields and queries", demos: FIELDS },
    Group { title: "Benchmarks", demos: BENCHMARKS },
];

const PLAY: &[Demo] = &[
    Demo::new("drop", "Drop shapes", Code(toys::drop_shapes))
        .try_this("Click to drop a random shape, or hold to pour. Grab any of them and throw it.")
        .seen([-10.0, -1.5, 10.0, 13.0])
        .with(Tool::Drop),
    Demo::new("workbench", "Workbench", Code(toys::workbench))
        .try_this("Pause, and draw a chassis and wheels. Join them with the Joint tool, and bind their motors to keys.")
        .seen([-10.0, -1.5, 10.0, 11.0])
        .with(Tool::Box),
    Demo::new("slingshot", "Slingshot", Code(slingshot::build))
        .try_this("Pull the red ball back and let go. Knock the green ones off the castle.")
        .seen([-14.0, -1.5, 12.0, 12.0]),
    Demo::new("platformer", "Platformer", Code(games::platformer))
        .try_this("Left and right to run, down to crouch, up to jump. Keep up held over the pit, to swing on the rope.")
        .seen([-1.0, -1.0, 23.0, 12.0]),
    Demo::new("artillery", "Artillery", Code(games::artillery))
        .try_this("Click to fire: farther is harder. Left and right walk; hold up to throw the hook at the pointer.")
        .seen([-1.0, -1.0, 41.0, 19.0]),
    Demo::new("pinball", "Pinball", Code(games::pinball))
        .try_this("Down launches the ball, and left and right work the flippers. The table has its true size.")
        .seen([-0.3, -0.05, 0.34, 1.1]),
    Demo::new("obstacle_course", "Obstacle course", Code(obstacles::build))
        .try_this(
            "Left and right to run, up to jump, down to drop through a ledge. Collect the coins, and reach the flag.",
        )
        .seen([-8.0, -2.0, 14.0, 10.0]),
    Demo::new("car", "Car on hills", Code(vehicles::hills))
        .try_this("Right and left to drive to the flag, down to brake, up to get back on the wheels.")
        .seen([-12.0, -5.0, 14.0, 9.0]),
    Demo::new("top_down", "Top-down car", Code(vehicles::top_down))
        .try_this("Up to speed up, down to brake, left and right to steer. Corner hard to skid.")
        .seen([-36.0, -24.0, 36.0, 24.0]),
    Demo::new("billiards", "Billiards", Code(billiards::build))
        .try_this("Pull back from the white ball to aim, and let go to shoot.")
        .seen([-11.5, -6.5, 11.5, 6.5]),
    Demo::new("ragdoll_stairs", "Ragdolls", Code(toys::ragdolls))
        .try_this("Pick one up by a hand or a foot, and throw it down the stairs.")
        .seen([-8.0, -1.0, 8.0, 10.5]),
    Demo::new("slicing", "Slicing", Code(toys::slicing))
        .try_this("Drag a line right across a shape to cut it. The pieces can be cut again.")
        .seen([-10.0, -1.5, 10.0, 11.0])
        .with(Tool::Cut),
    Demo::new("explosions", "Explosions", Code(toys::explosions))
        .try_this("Click beside the towers. What stands behind the wall is under cover.")
        .seen([-14.0, -1.5, 14.0, 14.0])
        .with(Tool::Blast),
    Demo::new("digging", "Digging", Code(toys::digging))
        .try_this("Drag through the earth to dig the tile map away, and let the balls out.")
        .seen([-11.0, -1.5, 11.0, 15.0]),
];

const SOFT: &[Demo] = &[
    Demo::new("cloth", "Tearable cloth", Code(soft::cloth))
        .try_this("Pull the cloth until it tears, or cut it with the Cut tool.")
        .seen([-8.0, -1.0, 8.0, 11.0]),
    Demo::new("soft_bodies", "Soft bodies", Code(soft::soft_bodies))
        .try_this("Drag the jellies about, and squash them with the crates. Each keeps its area.")
        .seen([-8.0, -1.0, 8.0, 10.5]),
    Demo::new("grains", "Grains", Code(soft::grains))
        .try_this("3,000 grains turn a wheel. Plough through the heap with the ball.")
        .seen([-7.0, -1.0, 7.0, 13.5]),
    Demo::new("ropes", "Ropes", Bundled)
        .try_this("Swing the lamps on their ropes of particles, and then cut a rope.")
        .seen([-7.0, -1.0, 7.0, 9.0]),
    Demo::new("hammock", "Hammock", Bundled)
        .try_this("Particles carry rigid bodies. Drop more into the hammock, or drag one of its ends.")
        .seen([-7.0, -1.0, 7.0, 9.0]),
    Demo::new("spring_chain", "Spring chain", Bundled)
        .try_this("Pluck a weight, and watch the wave run along the springs.")
        .seen([-9.0, -1.0, 9.0, 11.0]),
];

const LIQUIDS: &[Demo] = &[
    Demo::new("dam_break", "Dam break", Bundled)
        .try_this("A column of water falls on a stack of crates. Drop more things into it.")
        .seen([-0.5, -0.5, 12.5, 6.5]),
    Demo::new("boat", "Boat", Bundled)
        .try_this("Push the boat under, load it until it sinks, or bail it out.")
        .seen([-0.5, -0.5, 12.5, 6.5]),
    Demo::new("water_wheel", "Water wheel", Bundled)
        .try_this("An emitter feeds the wheel, and a drain takes the water away. Hold the wheel, and let go.")
        .seen([-5.0, -0.5, 6.0, 7.0]),
    Demo::new("oil_and_water", "Oil and water", Bundled)
        .try_this("The oil starts underneath. The ball floats between the two: stir them with it.")
        .seen([-2.5, -0.5, 8.5, 6.0]),
];

const JOINTS: &[Demo] = &[
    Demo::new("wrecking_ball", "Wrecking ball, two solvers", Compared([SolverKind::Spook, SolverKind::Auto]))
        .try_this("A ball 1,000 times as heavy as a link. Compare the chains; click a side to change its solver.")
        .seen([-10.0, -2.0, 10.0, 14.0]),
    Demo::new("newtons_cradle", "Newton's cradle", Bundled)
        .try_this("Lift one ball, or two, or one on each side, and let go.")
        .seen([-7.0, -1.0, 7.0, 7.5]),
    Demo::new("gears_and_piston", "Gears and piston", Bundled)
        .try_this("A motor drives the small gear. Hold a gear or the piston, and the whole train feels it.")
        .seen([-8.5, -1.0, 11.0, 9.0]),
    Demo::new("pulleys", "Pulleys", Bundled)
        .try_this("Move crates between the pans. On the right, 1 kg holds 2 kg by a ratio of two.")
        .seen([-8.0, -1.0, 8.0, 9.5]),
    Demo::new("bridge", "Breakable bridge", Bundled)
        .try_this("The hinges bear the crates, but not the boulder. Drag it onto the bridge, or wait.")
        .seen([-11.0, -1.0, 11.0, 12.0]),
    Demo::new("pendulum_wave", "Pendulum wave", Bundled)
        .try_this(
            "Fifteen rods of graded length drift apart, and line up again after a minute. Try it at twice the speed.",
        )
        .seen([-5.0, -1.0, 5.0, 7.0]),
    Demo::new("welded_beams", "Welded beams", Bundled)
        .try_this("Rigid welds, soft welds and sprung hinges. Bend each, and then switch to the soft solver.")
        .seen([-3.0, -1.0, 12.0, 10.0]),
    Demo::new("paddle_wheel", "Motors and limits", Bundled)
        .try_this("Pour shapes into the bowl until the motor stalls. The flap stops at its limit.")
        .seen([-5.0, -1.0, 8.0, 11.0])
        .with(Tool::Drop),
    Demo::new("cart_and_hoist", "Cart and hoist", Bundled)
        .try_this("Press the cart onto its suspension, and lift the counterweight.")
        .seen([-10.0, -1.5, 14.0, 8.0]),
];

const SURFACES: &[Demo] = &[
    Demo::new("outlines", "Concave and SVG outlines", Bundled)
        .try_this("Hang the ring on the hook. Draw an outline of your own with the Polygon tool.")
        .seen([-9.0, -1.0, 9.0, 10.5]),
    Demo::new("conveyors", "Conveyors", Bundled)
        .try_this("Belts carry parcels by friction alone. Put them back on top, or hold one still.")
        .seen([-10.0, -1.0, 10.0, 12.0]),
    Demo::new("dominoes", "Dominoes", Bundled)
        .try_this("Wait for the last and largest to fall, and then drag the timeline back.")
        .seen([-10.5, -1.0, 10.0, 6.0]),
    Demo::new("arch", "Arch", Bundled)
        .try_this("Only friction holds it up. Load it with drawn boxes, or pull a stone out of a leg.")
        .seen([-9.0, -1.0, 9.0, 11.0]),
    Demo::new("pyramid", "Sleeping pyramid", Bundled)
        .try_this("Grey crates are asleep, and cost nothing. Touch one to wake its island.")
        .seen([-9.0, -1.0, 9.0, 8.0])
        .showing_sleep(),
    Demo::new("bounces", "Restitution", Bundled)
        .try_this("From no bounce on the left to a perfect one on the right. Click a ball and change its own.")
        .seen([-8.0, -1.0, 8.0, 8.5]),
    Demo::new("ramps", "Friction", Bundled)
        .try_this("The same slope with more friction on each lower shelf. Tilt gravity until the last box slips.")
        .seen([-9.0, -1.0, 9.0, 12.0]),
    Demo::new("ice_and_rubber", "Contact materials", Bundled)
        .try_this("Each pair of materials has its own friction. Throw the pucks along their floors.")
        .seen([-3.0, -2.0, 14.0, 6.0]),
    Demo::new("filters", "Collision filters", Bundled)
        .try_this("Each shelf stops only one kind of shape. Lift any to the top, and it finds its shelf again.")
        .seen([-8.0, -1.0, 8.0, 13.0]),
    Demo::new("bullets", "Bullets", Bundled)
        .try_this("At 200 m/s, none passes through a plank or the thin wall. Pause, and take single steps.")
        .seen([-10.0, -1.0, 10.0, 8.0]),
    Demo::new("galton_board", "Galton board", Bundled)
        .try_this("The pegs sort 200 balls into a bell curve. Skew it with a little sideways gravity.")
        .seen([-7.0, -1.0, 7.0, 15.5]),
    Demo::new("falling_ball", "One ball", Bundled)
        .try_this("The smallest scene there is. Draw on it with the Circle, Box and Polygon tools, and save it.")
        .seen([-10.0, -1.5, 10.0, 12.0]),
];

const FIELDS: &[Demo] = &[
    Demo::new("buoyancy", "Buoyancy", Code(fields::buoyancy))
        .try_this("Push the light things under, load the boat, or fish the anchor out.")
        .seen([-10.5, -5.5, 10.5, 6.5]),
    Demo::new("wind", "Wind", Code(fields::wind))
        .try_this("Light things ride the updraught, and heavy ones fall through. Throw some in.")
        .seen([-10.0, -1.0, 10.0, 13.0]),
    Demo::new("planet", "Planet", Code(fields::planet))
        .try_this("Gravity points at the planet. Throw a rock sideways to put it into orbit.")
        .seen([-12.0, -11.0, 12.0, 11.0]),
    Demo::new("rays", "Rays and shape casts", Code(rays::build))
        .try_this("The lamp follows the pointer, and casts 720 rays. The laser reflects, and the box is a shape cast.")
        .seen([-11.0, -7.0, 11.0, 7.0]),
    Demo::new("events", "Sensors, impacts and hooks", Code(events::build))
        .try_this("Hard hits flash, the sensor counts, and a hook lets only blue balls through the blue floor.")
        .seen([-9.0, -1.0, 9.0, 13.0]),
];

const BENCHMARKS: &[Demo] = &[
    Demo::new("large_pyramid", "Pyramid of 5,050", Standard(5050))
        .try_this("One island of 5,050 boxes, kept awake. Set off a blast at its foot.")
        .seen([-60.0, -5.0, 60.0, 104.0])
        .with(Tool::Blast),
    Demo::new("ball_pit", "Ball pit of 5,000", Standard(5000))
        .try_this("Draw a large box, and stir the balls with it. Watch the timings.")
        .seen([-43.0, -4.0, 43.0, 42.0]),
    Demo::new("tumbler", "Tumbler", Standard(2025))
        .try_this("Turn the contacts on, and zoom in on the avalanche.")
        .seen([-15.5, -15.5, 15.5, 15.5]),
    Demo::new("mixer", "Mixer", Standard(2000)).try_this("Every kind of shape meets every other. Try each solver."),
    Demo::new("smash", "Smash", Standard(3000))
        .try_this("A block rams a sleeping wall. Slow it down to a quarter, and reset.")
        .seen([-4.0, -25.0, 85.0, 25.0])
        .showing_sleep(),
    Demo::new("many_pyramids", "Many pyramids", Standard(2200))
        .try_this("Turn the islands on, and topple one pyramid into the next."),
    Demo::new("joint_grid", "Joint grid", Standard(2500))
        .try_this("Pull on the net, and change the number of sub-steps."),
    Demo::new("ragdolls", "Heap of ragdolls", Standard(1100)).try_this("Pull one out from the bottom of the heap."),
    Demo::new("debris", "Debris", Standard(800))
        .try_this("Bodies come and go all the time. Turn the bounding boxes on.")
        .seen([-40.0, -4.0, 40.0, 25.0]),
    Demo::new("quiet_level", "Quiet level", Standard(4000))
        .try_this("A step costs only what is awake. Set off a blast, and watch the timings.")
        .seen([-4.0, -3.0, 70.0, 55.0])
        .showing_sleep()
        .with(Tool::Blast),
    Demo::new("small_game", "Small game", Standard(150))
        .try_this("A room of the size of most games. Raise the step rate, and see what it costs."),
    Demo::new("heavy_ball", "Heavy ball in a pile", Standard(529))
        .try_this("The ball weighs as much as 500 boxes. Watch the timings as it ploughs in.")
        .seen([-6.0, -2.0, 36.0, 20.0]),
    Demo::new("lifelike_ragdolls", "Lifelike ragdolls", Standard(200))
        .try_this("A torso weighs twenty forearms. Lift a doll by its hand.")
        .seen([-4.0, -1.0, 10.0, 10.0]),
    Demo::new("demolition", "Demolition", Standard(231))
        .try_this("The ball weighs a thousand links of its chain. Try each solver.")
        .seen([-11.0, -1.0, 18.0, 12.0]),
];
