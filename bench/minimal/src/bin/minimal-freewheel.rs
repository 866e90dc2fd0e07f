//! Opens a window with freewheel, and waits until the user closes it.

fn main() -> freewheel::Result<()> {
    freewheel::run(|mut app| {
        let window = app.create_window(freewheel::WindowOptions::new("minimal"))?;
        while !app.next_frame()?.close_requested(&window) {}
        Ok(())
    })
}
