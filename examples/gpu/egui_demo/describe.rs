//! Prints the main window's widgets after each pass, so that a script can find them and read them.

use std::io::Write;

use egui::{Context, FullOutput, Plugin, ViewportId};

pub struct Describe;

impl Plugin for Describe {
    fn debug_name(&self) -> &'static str {
        "describe"
    }

    fn setup(&mut self, context: &Context) {
        context.enable_accesskit();
    }

    /// One line for each pass. Tabs separate its widgets, and `|` their centre, role, label and value.
    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        let Some(tree) = &output.platform_output.accesskit_update else { return };
        if !tree.nodes.iter().any(|(id, _)| *id == ViewportId::ROOT.root_ui_id().accesskit_id()) {
            return;
        }
        let widgets = tree.nodes.iter().filter_map(|(_, node)| {
            let egui::accesskit::Rect { x0, y0, x1, y1 } = node.bounds()?;
            let value = node.numeric_value().map_or(node.value().unwrap_or("").to_owned(), |n| n.to_string());
            let [label, value] = [node.label().unwrap_or(""), &value].map(str::escape_debug);
            Some(format!("{:.0}|{:.0}|{:?}|{label}|{value}", x0.midpoint(x1), y0.midpoint(y1), node.role()))
        });
        // A script that has stopped reading is no reason to end.
        _ = writeln!(std::io::stdout(), "{}", widgets.collect::<Vec<_>>().join("\t"));
    }
}
