//! `jostle render`, judged by decoding what it writes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use tiny_skia::Pixmap;

use crate::{jostle, scratch};

/// A ball that is thrown some 25 m along a plane.
const THROW: &str = r#"{"world": {"steps": 120}, "bodies": [{"shapes": [{"type": "plane"}]},
    {"mass": 1, "position": [0, 1], "velocity": [12, 9], "shapes": [{"type": "circle", "radius": 0.5}]}]}"#;

fn attempt(scene: &Path, picture: &str, flags: &str) -> (Output, PathBuf) {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(picture);
    (jostle(&format!("render {flags}")).arg(scene).arg("-o").arg(&path).output().unwrap(), path)
}

fn render(scene: &str, picture: &str, flags: &str) -> Vec<u8> {
    let (output, path) = attempt(&scratch(&format!("{picture}.json"), scene), picture, flags);
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
    fs::read(path).unwrap()
}

fn png(scene: &str, picture: &str, flags: &str) -> Pixmap {
    Pixmap::decode_png(&render(scene, picture, flags)).unwrap()
}

/// The first and last column and row in a body's vivid colour, as shares of the picture. Scenery is grey.
fn vivid_bounds(rgba: &[u8], width: usize) -> [[f32; 2]; 2] {
    let is_vivid = |pixel: &[u8]| pixel[..3].iter().max().unwrap() - pixel[..3].iter().min().unwrap() > 50;
    let places: Vec<_> = (0..rgba.len() / 4).filter(|place| is_vivid(&rgba[4 * place..])).collect();
    let span = |of: &dyn Fn(&usize) -> usize, whole: usize| {
        [places.iter().map(of).min(), places.iter().map(of).max()].map(|end| end.unwrap() as f32 / whole as f32)
    };
    [span(&|place| place % width, width), span(&|place| place / width, rgba.len() / 4 / width)]
}

fn bodies_in(picture: &Pixmap) -> [[f32; 2]; 2] {
    vivid_bounds(picture.data(), picture.width() as usize)
}

#[test]
fn a_view_maps_onto_the_pixels_either_way_up() {
    let flags = "--steps 0 --view -1,0,3,4 --width 200 --height 200";
    for (more, rows) in [("", [0.625, 0.875]), ("--y-down", [0.125, 0.375])] {
        let picture = png(THROW, "view.png", &format!("{flags} {more}"));
        assert_eq!((picture.width(), picture.height()), (200, 200));
        let found = bodies_in(&picture).concat();
        assert!(found.iter().zip([[0.125, 0.375], rows].concat()).all(|(a, b)| (a - b).abs() < 0.011), "{found:?}");
    }
}

#[test]
fn an_animation_keeps_the_whole_run_in_frame_at_its_true_pace() {
    let bytes = render(THROW, "throw.gif", "--width 400");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&bytes[..]).unwrap();
    let width = usize::from(decoder.width());
    let (mut screen, mut delays, mut balls) = (vec![0; 4 * width * usize::from(decoder.height())], vec![], vec![]);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, columns] = [frame.left, frame.top, frame.width].map(usize::from);
        for (index, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            screen[4 * ((top + index / columns) * width + left + index % columns)..][..4].copy_from_slice(pixel);
        }
        delays.push(frame.delay);
        balls.push(vivid_bounds(&screen, width));
    }
    assert_eq!((delays.len(), delays[..60].iter().sum::<u16>()), (61, 200));
    // One whole ball in each frame: neither cut by the edge, nor leaving a trail.
    assert!(balls.iter().all(|[[left, right], _]| (0.03..0.05).contains(&(right - left))), "{balls:?}");
    assert!(balls.iter().flatten().flatten().all(|share| (0.01..0.99).contains(share)), "{balls:?}");
    assert!(balls[0][0][0] < 0.1 && balls[60][0][1] > 0.9, "{balls:?}");
}

#[test]
fn neither_a_vast_floor_nor_a_body_that_falls_off_shrinks_the_rest() {
    let scene = |floor_width: u32, second_x: u32| {
        format!(
            r#"{{"bodies": [{{"shapes": [{{"type": "box", "width": {floor_width}, "height": 1}}]}},
            {{"mass": 1, "position": [0, 1], "shapes": [{{"type": "box", "width": 1, "height": 1}}]}},
            {{"mass": 1, "position": [{second_x}, 1], "shapes": [{{"type": "circle", "radius": 0.5}}]}}]}}"#
        )
    };
    for scene in [scene(100_000, 2), scene(2, 3)] {
        let [[left, right], [top, bottom]] = bodies_in(&png(&scene, "shrunk.png", ""));
        assert!(right - left > 0.1 && bottom - top > 0.2, "{scene}");
    }
}

#[test]
fn a_close_view_of_a_vast_shape_shows_its_edge() {
    for shape in [r#""type": "circle", "radius": 1000"#, r#""type": "box", "width": 2000, "height": 2000"#] {
        let scene = format!(r#"{{"bodies": [{{"mass": 1, "shapes": [{{{shape}}}]}}]}}"#);
        let found = bodies_in(&png(&scene, "vast.png", "--steps 0 --view -0.5,999.5,0.5,1000.5 --width 200")).concat();
        assert!(found.iter().zip([0.0, 1.0, 0.5, 1.0]).all(|(a, b)| (a - b).abs() < 0.011), "{found:?}");
    }
}

#[test]
fn odd_scenes_give_pictures() {
    let ball = |keys: &str, radius: &str| {
        format!(r#"{{"bodies": [{{{keys} "shapes": [{{"type": "circle", "radius": {radius}}}]}}]}}"#)
    };
    let scenes = [
        "{}".to_owned(),
        r#"{"bodies": [{"shapes": [{"type": "plane"}]}, {"mass": 1, "shapes": [{"type": "particle"}]}]}"#.to_owned(),
        ball(r#""position": [1e8, -1e8],"#, "0.001"),
        ball(r#""mass": 1,"#, "1e5"),
    ];
    for scene in &scenes {
        for view in ["", "--view 0,0,1e-6,1e-6", "--view 1e5,0,100001,1"] {
            let flags = format!("--steps 3 --width 64 {view}");
            assert_eq!(png(scene, "odd.png", &flags).width(), 64);
            assert!(render(scene, "odd.gif", &flags).starts_with(b"GIF89a"));
            let svg = String::from_utf8(render(scene, "odd.svg", &flags)).unwrap();
            assert!(svg.ends_with("</svg>\n") && !svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        }
    }
}

#[test]
fn names_stay_text_in_svg() {
    let scene = r#"{"description": "a < b ]]>", "bodies": [
        {"name": "</title><script>x&amp;\u0001é", "shapes": [{"type": "circle", "radius": 1}]}]}"#;
    let svg = String::from_utf8(render(scene, "names.SVG", "--steps 0")).unwrap();
    assert!(svg.contains("<title>a &lt; b ]]&gt;</title>"), "{svg}");
    assert!(svg.contains("<g><title>&lt;/title&gt;&lt;script&gt;x&amp;amp;\u{fffd}é</title>\n<circle"), "{svg}");
}

#[test]
fn a_mistake_is_refused_and_leaves_an_older_picture_alone() {
    let (good, bad) = (scratch("good_throw.json", THROW), scratch("bad_throw.json", "{"));
    for (scene, picture, flags, cause) in [
        (&good, "kept.jpg", "", "must end in .png, .svg or .gif"),
        (&good, "kept.png", "--width 0", "--width"),
        (&good, "kept.png", "--view 0,0,0,1", "width and height"),
        (&good, "kept.png", "--view 0,0,nan,1", "width and height"),
        (&good, "kept.png", "--view 0,0,1", "four numbers"),
        (&good, "kept.gif", "--steps 18446744073709551615", "10000 frames"),
        (&bad, "kept.png", "", "bad_throw.json"),
    ] {
        scratch(picture, "older");
        let (output, path) = attempt(scene, picture, flags);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{flags}: {message}");
        assert_eq!(fs::read(path).unwrap(), b"older");
    }
    // This run would take years, so the refusal comes before it.
    assert_eq!(attempt(&good, "no_such_folder/a.png", "--steps 99999999999999").0.status.code(), Some(2));
}
