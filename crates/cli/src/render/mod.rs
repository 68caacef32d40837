//! `jostle render`: draws the end of a run, or all of it as an animation.

mod animation;
mod camera;
mod clip;
mod framing;
mod palette;
mod picture;
mod raster;
mod svg;

use std::io;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use indicatif::ProgressBar;
use jostle2d::{Aabb, EventKinds, Real};
use jostle2d_scene::Player;

use self::animation::Animation;
use self::camera::Camera;
use self::framing::Framing;
use crate::engine::Engine;
use crate::failure::Failure;
use crate::output_file::OutputFile;
use crate::{progress, scene_file};

/// How many times a run is looked at for its framing, at most. A look costs about as much as a step.
const MOST_LOOKS: u64 = 600;

/// A GIF is made in memory. This is over five minutes of it, at the usual rate.
const MOST_FRAMES: u64 = 10_000;

/// In seconds: the last frame lingers, so that the eye can tell where the loop ends.
const LAST_FRAME: f64 = 0.5;

/// In units of the world. Between these, a view's pixels are numbers that a `Real` can hold.
const VIEW_SIDES: std::ops::RangeInclusive<Real> = 1e-9..=1e18;

#[derive(Debug, Args)]
pub(crate) struct Options {
    /// A scene file in JSON, or the name of a bundled scene
    scene: PathBuf,

    /// The picture: .png or .svg for the last step, .gif for the whole run
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// How many steps to run [default: as the scene says]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    steps: Option<u64>,

    /// In pixels
    #[arg(long, value_name = "W", default_value_t = 800, allow_negative_numbers = true, value_parser = side())]
    width: u16,

    /// In pixels [default: to suit the scene]
    #[arg(long, value_name = "H", allow_negative_numbers = true, value_parser = side())]
    height: Option<u16>,

    /// Two opposite corners of what to show [default: where the run takes place]
    #[arg(long, value_name = "X,Y,X,Y", allow_hyphen_values = true, value_parser = parse_view)]
    view: Option<Aabb>,

    /// Let y point down the picture, for a scene in pixels
    #[arg(long)]
    y_down: bool,

    /// Frames in a second of a GIF, as nearly as whole steps allow
    #[arg(long, value_name = "F", default_value_t = 30, allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u8).range(1..=50))]
    fps: u8,

    #[command(flatten)]
    engine: Engine,
}

fn side() -> clap::builder::RangedI64ValueParser<u16> {
    value_parser!(u16).range(16..=8192)
}

fn parse_view(text: &str) -> Result<Aabb, &'static str> {
    let numbers: Option<Vec<Real>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let Some(&[x, y, other_x, other_y]) = numbers.as_deref() else {
        return Err("give four numbers, as in -10,0,10,8");
    };
    let has_area = [x - other_x, y - other_y].iter().all(|side| VIEW_SIDES.contains(&side.abs()));
    has_area.then(|| Aabb::new([x, y], [other_x, other_y])).ok_or("its width and height must be from 1e-9 to 1e18")
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Png,
    Svg,
    Gif,
}

impl Format {
    fn of(path: &Path) -> Result<Self, Failure> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "png" => Ok(Self::Png),
            "svg" => Ok(Self::Svg),
            "gif" => Ok(Self::Gif),
            _ => Err(Failure::in_file(path, "the name of a picture must end in .png, .svg or .gif")),
        }
    }
}

pub(crate) fn render(options: &Options) -> Result<(), Failure> {
    let format = Format::of(&options.output)?;
    let (scene, mut player) = scene_file::start(&options.scene, &options.engine, EventKinds::empty())?;
    let steps = options.steps.unwrap_or(scene.steps());
    let stride = animation::steps_per_frame(options.fps, scene.dt());
    if format == Format::Gif && steps.div_ceil(stride) >= MOST_FRAMES {
        let advice = format_args!("a GIF may have {MOST_FRAMES} frames at most; give fewer --steps or a lower --fps");
        return Err(Failure::in_file(&options.output, advice));
    }
    let file = OutputFile::new(&options.output)?;

    // An animation plays twice: its first frame cannot be drawn until the whole run has been framed.
    let passes = if format == Format::Gif && options.view.is_none() { 2 } else { 1 };
    let shoot = Shoot { options, steps, progress: progress::bar(steps.saturating_mul(passes)) };
    let bytes = if format == Format::Gif {
        let subject = options.view.map_or_else(|| shoot.frame(&mut player.clone()), Ok)?;
        shoot.film(&mut player, shoot.camera(subject), stride, scene.dt())?
    } else {
        let subject = shoot.frame(&mut player)?;
        let camera = shoot.camera(options.view.unwrap_or(subject));
        let marks = picture::marks(player.world(), camera);
        match format {
            Format::Svg => svg::encode(&marks, camera.size, scene.description().unwrap_or("A scene"), &player)?,
            _ => raster::paint(&marks, camera.size).encode_png().map_err(io::Error::other)?,
        }
    };
    file.finish(&bytes)
}

struct Shoot<'a> {
    options: &'a Options,
    steps: u64,
    progress: ProgressBar,
}

impl Shoot<'_> {
    fn camera(&self, subject: Aabb) -> Camera {
        Camera::new(subject, self.options.width, self.options.height, self.options.y_down)
    }

    /// Plays to the end, and returns where the run took place.
    fn frame(&self, player: &mut Player) -> Result<Aabb, Failure> {
        let mut framing = Framing::new(player.world());
        while self.advance(player, self.steps.div_ceil(MOST_LOOKS))? > 0 {
            framing.observe(player.world());
        }
        Ok(framing.subject())
    }

    fn film(&self, player: &mut Player, camera: Camera, stride: u64, dt: f64) -> Result<Vec<u8>, Failure> {
        let mut animation = Animation::new(camera.size)?;
        loop {
            let pixels = raster::paint(&picture::marks(player.world(), camera), camera.size);
            match self.advance(player, stride)? {
                0 => break animation.add(&pixels, LAST_FRAME)?,
                steps => animation.add(&pixels, steps as f64 * dt)?,
            }
        }
        Ok(animation.finish()?)
    }

    /// Takes up to `stride` steps, and returns how many were left to take.
    fn advance(&self, player: &mut Player, stride: u64) -> Result<u64, Failure> {
        let steps = stride.min(self.steps - player.world().steps());
        for _ in 0..steps {
            player.step().map_err(|error| Failure::Stopped(format!("{}: {error}", self.options.scene.display())))?;
            self.progress.inc(1);
        }
        Ok(steps)
    }
}
