//! What `cargo xtask web-test` reads. It only reads: all that it does, it does with the mouse and the keys.

use eframe::egui::{Context, Id, Rect};
use jostle2d_sandbox::{Demo, Session, demos};
use serde_json::{Map, json};

use crate::panels::{Landmarks, Notice, Pace};
use crate::viewport::Viewport;

/// With `?probe` in the address, leaves this frame's state in `window.playground`, as JSON.
pub(crate) fn publish(context: &Context, session: &Session, viewport: &Viewport, notice: Option<&Notice>, pace: &Pace) {
    let Some(window) =
        web_sys::window().filter(|window| window.location().search().is_ok_and(|query| query == "?probe"))
    else {
        return;
    };
    let (Some(camera), Some(pane)) = (viewport.camera(), viewport.panes.first()) else { return };
    let sides = |rect: Rect| json!([rect.left(), rect.top(), rect.right(), rect.bottom()]);
    let landmarks = context.data_mut(|data| data.remove_temp::<Landmarks>(Id::NULL)).unwrap_or_default();
    let landmarks: Map<_, _> = landmarks.into_iter().map(|(name, rect)| (name.to_owned(), sides(rect))).collect();
    let (world, origin) = (session.world(), camera.to_screen([0.0, 0.0].into()));
    let state = json!({
        "frame": context.cumulative_frame_nr(),
        "demos": demos::all().map(Demo::name).collect::<Vec<_>>(),
        "demo": session.demo().map(Demo::name),
        "title": session.caption().0,
        "status": session.stage().status(),
        "notice": notice.map(Notice::text),
        "paused": session.is_paused(),
        "steps": world.steps(),
        "bodies": world.body_count(),
        "joints": world.constraints().count(),
        "points": world.particle_systems().map(|(_, system)| system.point_count()).sum::<usize>(),
        "masses": world.bodies().map(|body| body.mass()).collect::<Vec<_>>(),
        "static": world.bodies().filter(|body| body.body_type() == jostle2d::BodyType::Static).count(),
        "tool": session.tool().name(),
        "plotted": session.plot(Default::default()).count(),
        "links": world.particle_systems().map(|(_, system)| system.link_count()).sum::<usize>(),
        "solver": session.stage().solver().kind.name(),
        "gravity": world.gravity().y,
        "dt": world.dt(),
        "picked": session.picked().map(|body| [body.position().x, body.position().y]),
        "hero": session.hero().map(|hero| [hero.x, hero.y]),
        "origin": [pane.center().x + origin.x, pane.center().y + origin.y],
        "pixel": camera.pixel(),
        "step_ms": session.profile().means().map(|(_, mean)| mean).sum::<f32>(),
        "stage_ms": session.profile().means().map(|(name, mean)| (name.to_owned(), json!(mean))).collect::<Map<_, _>>(),
        "frame_ms": 1e3 * pace.work,
        "landmarks": landmarks,
    });
    // A window that refuses the property only leaves the test waiting, and the test says so.
    web_sys::js_sys::Reflect::set(&window, &"playground".into(), &state.to_string().into()).ok();
}
