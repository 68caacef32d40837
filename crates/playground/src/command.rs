//! What the keys and the buttons ask for.

use eframe::egui::{Context, Key, Modifiers, TextEdit};
use jostle2d_sandbox::{Demo, Keys, Overlays, Tool};

#[derive(Clone, Copy)]
pub(crate) enum Command {
    Pause,
    Step,
    StepBack,
    Reset,
    Frame,
    Show(&'static Demo),
    NextDemo,
    PreviousDemo,
    Take(Tool),
    Toggle(Overlay),
    Undo,
    Redo,
    /// Brings back the work that opening something else has put aside.
    GoBack,
    Copy,
    Remove,
    FinishPolygon,
    Cancel,
    Open,
    Save,
    Share,
    Panels,
    Demos,
    Inspector,
    Help,
}

/// One of the switches in [`Overlays`].
pub(crate) type Overlay = fn(&mut Overlays) -> &mut bool;

pub(crate) const OVERLAYS: [(&str, Key, Overlay); 6] = [
    ("Constraints", Key::J, |overlays| &mut overlays.constraints),
    ("Contacts", Key::C, |overlays| &mut overlays.contacts),
    ("Bounding boxes", Key::B, |overlays| &mut overlays.bounds),
    ("Islands", Key::I, |overlays| &mut overlays.islands),
    ("Sleep", Key::Z, |overlays| &mut overlays.sleep),
    ("Centres of mass", Key::M, |overlays| &mut overlays.centers),
];

const TOOL_KEYS: [Key; Tool::ALL.len()] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9, Key::Num0];

pub(crate) const SHORTCUTS: &[(Modifiers, Key, Command, &str)] = &[
    (Modifiers::NONE, Key::Space, Command::Pause, "Pause, or go on"),
    (Modifiers::NONE, Key::Period, Command::Step, "One step"),
    (Modifiers::NONE, Key::Comma, Command::StepBack, "One moment back"),
    (Modifiers::NONE, Key::R, Command::Reset, "Reset"),
    (Modifiers::NONE, Key::F, Command::Frame, "Frame the scene"),
    (Modifiers::NONE, Key::N, Command::NextDemo, "The next demo"),
    (Modifiers::NONE, Key::P, Command::PreviousDemo, "The previous demo"),
    // Before the next, which would take this with Shift too.
    (Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z, Command::Redo, "Redo"),
    (Modifiers::COMMAND, Key::Z, Command::Undo, "Undo"),
    (Modifiers::COMMAND, Key::Y, Command::Redo, "Redo"),
    (Modifiers::NONE, Key::V, Command::Copy, "Copy the picked body, with all that is joined to it"),
    (Modifiers::NONE, Key::Delete, Command::Remove, "Remove what is picked"),
    (Modifiers::NONE, Key::Enter, Command::FinishPolygon, "Close the polygon"),
    (Modifiers::NONE, Key::Escape, Command::Cancel, "Let go, or stop drawing"),
    (Modifiers::COMMAND, Key::O, Command::Open, "Open a scene file"),
    (Modifiers::COMMAND, Key::S, Command::Save, "Save the world as a scene file"),
    (Modifiers::NONE, Key::H, Command::Panels, "Hide the side panels, or show them"),
    (Modifiers::NONE, Key::K, Command::Help, "This list"),
];

/// The commands of this frame's keys, and the arrows that are down.
pub(crate) fn read_keys(context: &Context) -> (Vec<Command>, Keys) {
    let (focus, is_modal) = context.memory(|memory| (memory.focused(), memory.top_modal_layer().is_some()));
    if is_modal || focus.is_some_and(|id| TextEdit::load_state(context, id).is_some()) {
        return (Vec::new(), Keys::default());
    }
    // Tab gives a button the focus. That gets Enter, and leaves the other keys to the game.
    let shortcuts = SHORTCUTS
        .iter()
        .filter(|shortcut| focus.is_none() || shortcut.1 != Key::Enter)
        .map(|&(modifiers, key, command, _)| (modifiers, key, command));
    let tools = TOOL_KEYS.into_iter().zip(Tool::ALL).map(|(key, tool)| (Modifiers::NONE, key, Command::Take(tool)));
    let overlays = OVERLAYS.map(|(_, key, overlay)| (Modifiers::NONE, key, Command::Toggle(overlay)));
    let (commands, keys) = context.input_mut(|input| {
        let bound = shortcuts.chain(tools).chain(overlays);
        let presses =
            |(modifiers, key, command)| std::iter::repeat_n(command, input.count_and_consume_key(modifiers, key));
        let commands = bound.flat_map(presses).collect();
        let is_down = |keys: [Key; 2]| {
            !input.modifiers.command && keys.into_iter().any(|key| input.key_down(key) || input.key_pressed(key))
        };
        let keys = Keys {
            left: is_down([Key::ArrowLeft, Key::A]),
            right: is_down([Key::ArrowRight, Key::D]),
            up: is_down([Key::ArrowUp, Key::W]),
            down: is_down([Key::ArrowDown, Key::S]),
        };
        (commands, keys)
    });
    if let Some(id) = focus.filter(|_| keys != Keys::NONE) {
        // Or the arrows would also move the focus, perhaps into a field.
        context.memory_mut(|memory| memory.surrender_focus(id));
    }
    (commands, keys)
}
