//! An owned window that draws its own title bar. The system works that bar from the declared regions.

use freewheel::{
    Button, Drawable, EventKind, Frame, HitRegion, LogicalPosition, LogicalSize, Window, WindowOptions,
    WindowPart,
};

use crate::canvas::{Canvas, Labels, Rgb, align};
use crate::common::{Pixels, Result};
use crate::scene::{BAR, INK};

pub const COLORS: [(&str, Rgb); 5] = [
    ("gold", Rgb(0xF5_C2_42)),
    ("coral", Rgb(0xF2_6D_5B)),
    ("mint", Rgb(0x5B_D6_A2)),
    ("blue", Rgb(0x5A_A9_F0)),
    ("violet", Rgb(0xB0_8B_F5)),
];
const TITLE_HEIGHT: f32 = 32.0;
const BUTTON_WIDTH: f32 = 44.0;

/// The title bar's buttons, from the right.
const BUTTONS: [(WindowPart, f32); 2] =
    [(WindowPart::Close, BUTTON_WIDTH), (WindowPart::Maximize, 2.0 * BUTTON_WIDTH)];

pub struct Palette {
    pub window: Window,
    pixels: Pixels,
    labels: Labels,
    width: f32,
    pointer: Option<LogicalPosition<f32>>,
}

impl Palette {
    pub fn open(owner: &Window) -> Result<Self> {
        let options = WindowOptions::new("freewheel palette").owner(owner).decorated(false);
        let options = options.size(LogicalSize::new(300, 140)).min_size(LogicalSize::new(200, 80));
        let window = owner.handle().create_window(options)?;
        Ok(Self {
            pixels: Pixels::new(&window)?,
            window,
            labels: Labels::default(),
            width: 0.0,
            pointer: None,
        })
    }

    /// Takes this window's events and draws it if need be. Gives the colour that was clicked.
    pub fn update(&mut self, frame: &Frame<'_>) -> Result<Option<(&'static str, Rgb)>> {
        let (id, lit, mut picked) = (self.window.id(), self.button_under_pointer(), None);
        for event in frame.events().iter().filter(|event| event.window == Some(id)) {
            match event.kind {
                EventKind::Resized { size, scale } => self.lay_out(size.to_logical(scale).width)?,
                EventKind::PointerMoved(at) => self.pointer = Some(at.to_logical(self.window.scale())),
                EventKind::PointerLeft => self.pointer = None,
                EventKind::Button(click) if click.pressed && click.button == Button::Left => {
                    picked = self.color_under_pointer();
                }
                _ => {}
            }
        }
        if lit != self.button_under_pointer() {
            self.window.request_redraw()?;
        }
        if frame.needs_redraw(&self.window)
            && let Some(drawable) = frame.drawable(&self.window)
        {
            self.draw(drawable)?;
        }
        Ok(picked)
    }

    fn lay_out(&mut self, width: f32) -> Result {
        self.width = width;
        let region = |part, x, width| {
            HitRegion::new(part, LogicalPosition::new(x, 0.0), LogicalSize::new(width, TITLE_HEIGHT))
        };
        let [close, maximize] = BUTTONS.map(|(part, inset)| region(part, width - inset, BUTTON_WIDTH));
        Ok(self.window.set_hit_regions(&[region(WindowPart::Title, 0.0, width), close, maximize])?)
    }

    fn button_under_pointer(&self) -> Option<WindowPart> {
        let at = self.pointer.filter(|at| (0.0..TITLE_HEIGHT).contains(&at.y))?;
        BUTTONS
            .into_iter()
            .find(|(_, inset)| (0.0..*inset).contains(&(self.width - at.x)))
            .map(|(part, _)| part)
    }

    fn color_under_pointer(&self) -> Option<(&'static str, Rgb)> {
        let at = self.pointer.filter(|at| at.y >= TITLE_HEIGHT)?;
        COLORS.get((at.x / self.width * COLORS.len() as f32) as usize).copied()
    }

    fn draw(&mut self, drawable: Drawable) -> Result {
        let lit = self.button_under_pointer();
        self.pixels.present(drawable.size(), |buffer| {
            let mut canvas =
                Canvas::new(buffer, drawable.size().width, drawable.scale() as f32, &mut self.labels);
            let (width, height) = canvas.size();
            for (index, (_, color)) in COLORS.into_iter().enumerate() {
                canvas.rect(
                    (width * index as f32 / COLORS.len() as f32, TITLE_HEIGHT),
                    (width, height),
                    color,
                );
            }
            canvas.rect((0.0, 0.0), (width, TITLE_HEIGHT), BAR);
            canvas.text("Palette", (12.0, TITLE_HEIGHT / 2.0), align::LEFT, 14.0, INK);
            for (part, inset) in BUTTONS {
                draw_button(&mut canvas, part, width - inset, lit == Some(part));
            }
        })?;
        drawable.presented();
        Ok(())
    }
}

fn draw_button(canvas: &mut Canvas, part: WindowPart, left: f32, lit: bool) {
    if lit {
        canvas.rect((left, 0.0), (left + BUTTON_WIDTH, TITLE_HEIGHT), BAR.mix(INK, 0.25));
    }
    let [a, b, c, d] = [(-4.5, -4.5), (4.5, -4.5), (4.5, 4.5), (-4.5, 4.5)]
        .map(|(x, y)| (left + BUTTON_WIDTH / 2.0 + x, TITLE_HEIGHT / 2.0 + y));
    if part == WindowPart::Close {
        canvas.line([a, c], 1.2, INK);
        canvas.line([b, d], 1.2, INK);
    } else {
        canvas.line([a, b, c, d, a], 1.0, INK);
    }
}
