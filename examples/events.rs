//! Prints each event as one line of JSON, like `xev`. Close the window to quit.

mod common;

use std::io::{self, Write};

use common::{Pixels, Result};
use freewheel::{Event, EventKind, Key, Modifiers, Pace, WindowOptions};
use serde_json::{Value, json};

fn main() -> Result {
    freewheel::run(|mut app| {
        let window = app.create_window(WindowOptions::new("freewheel events"))?;
        let mut pixels = Pixels::new(&window)?;
        window.set_text_input(true)?;
        app.handle().set_pace(Pace::OnDemand)?;
        loop {
            let frame = app.next_frame()?;
            for event in frame.events() {
                // Standard output is flushed at the end of each line.
                writeln!(io::stdout(), "{}", line(event))?;
            }
            if frame.close_requested(&window) {
                return Ok(());
            }
            if frame.needs_redraw(&window)
                && let Some(drawable) = frame.drawable(&window)
            {
                pixels.present(drawable.size(), |pixels| pixels.fill(0x12_16_22))?;
                drawable.presented();
            }
        }
    })
}

fn line(event: &Event) -> Value {
    let mut line = describe(&event.kind);
    line["time"] = json!(event.time.since_start().as_secs_f64());
    line["window"] = json!(event.window.map(u32::from));
    line
}

fn describe(kind: &EventKind) -> Value {
    let name = |value: &dyn std::fmt::Debug| format!("{value:?}");
    let list = |modifiers: Modifiers| modifiers.iter_names().map(|(name, _)| name).collect::<Vec<_>>();
    match kind {
        EventKind::CloseRequested => json!({"kind": "close_requested"}),
        EventKind::Resized { size, scale } => {
            json!({"kind": "resized", "width": size.width, "height": size.height, "scale": scale})
        }
        EventKind::Moved(to) => json!({"kind": "moved", "x": to.x, "y": to.y}),
        EventKind::Focused(focused) => json!({"kind": "focused", "focused": focused}),
        EventKind::Minimized(minimized) => json!({"kind": "minimized", "minimized": minimized}),
        EventKind::Maximized(maximized) => json!({"kind": "maximized", "maximized": maximized}),
        EventKind::InteractionStarted(what) => {
            json!({"kind": "interaction_started", "interaction": name(what)})
        }
        EventKind::InteractionEnded(what) => json!({"kind": "interaction_ended", "interaction": name(what)}),
        EventKind::RefreshRateChanged(rate) => json!({"kind": "refresh_rate_changed", "rate": rate}),
        EventKind::RedrawNeeded => json!({"kind": "redraw_needed"}),
        EventKind::Key(key) => json!({
            "kind": "key", "code": key.code.to_string(), "pressed": key.pressed, "repeat": key.repeat,
            "synthetic": key.synthetic, "modifiers": list(key.modifiers),
            "key": match key.key {
                Key::Character(character) => character.to_string(),
                Key::Named(named) => named.to_string(),
            },
        }),
        EventKind::ModifiersChanged(now) => json!({"kind": "modifiers_changed", "modifiers": list(*now)}),
        EventKind::LayoutChanged => json!({"kind": "layout_changed"}),
        EventKind::Text(text) => json!({"kind": "text", "text": text}),
        EventKind::Preedit { text, cursor } => json!({"kind": "preedit", "text": text, "cursor": cursor}),
        EventKind::PointerEntered => json!({"kind": "pointer_entered"}),
        EventKind::PointerLeft => json!({"kind": "pointer_left"}),
        EventKind::PointerMoved(to) => json!({"kind": "pointer_moved", "x": to.x, "y": to.y}),
        EventKind::Button(button) => json!({
            "kind": "button", "button": name(&button.button), "pressed": button.pressed,
            "synthetic": button.synthetic,
        }),
        EventKind::Wheel { delta, unit } => {
            json!({"kind": "wheel", "x": delta.x, "y": delta.y, "unit": name(unit)})
        }
        other => json!({"kind": "other", "event": name(other)}),
    }
}
