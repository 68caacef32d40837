import { enableDragging } from "./drag.js";
import type { Body, Figure, Layer, World } from "./index.js";

/** How a world is shown. All but `drag` can be changed later, as properties of the view. */
export interface ViewOptions {
  /** The point of the world in the middle of the canvas. By default the origin is at the top left in pixels, and else near the bottom. */
  center?: { x: number; y: number } | readonly [number, number];
  /** The canvas's pixels to one unit of the world. By default 1 in pixels, and else so many that 20 m fit across. */
  zoom?: number;
  /** By default, whether the world is in pixels. */
  yDown?: boolean;
  /** A CSS colour, or `null` to draw over what is there. */
  background?: string | null;
  /** By default the shapes, the constraints and the particles. */
  layers?: Layer[];
  /** A CSS colour for a body, or nothing for the usual one. */
  color?: (body: Body) => string | undefined;
  /** Whether the pointer drags bodies and particles, as it does by default. */
  drag?: boolean;
}

const OPTIONS: readonly (keyof ViewOptions)[] = ["center", "zoom", "yDown", "background", "layers", "color", "drag"];

/** In metres: how much of a world is shown across, and how much below y = 0. */
const WIDTH = 20;
const MARGIN = 1;

/** In seconds. A longer frame comes of a hidden tab. */
const LONGEST_FRAME = 0.1;

/** In pixels. */
const LINE_WIDTH = 1.5;
const DOT_RADIUS = 2.5;

/** How opaque the inside of a shape is. */
const FILL_OPACITY = 0.4;

/**
 * Draws a world on a canvas, and lets the pointer drag what is in it.
 *
 * ```js
 * new View(world, document.querySelector("canvas")).start();
 * ```
 */
export class View {
  /** The world that it shows. */
  readonly world: World;
  /** Where it draws. */
  readonly canvas: HTMLCanvasElement | OffscreenCanvas;
  /** See {@link ViewOptions.center}. */
  center: ViewOptions["center"];
  /** See {@link ViewOptions.zoom}. */
  zoom: ViewOptions["zoom"];
  /** See {@link ViewOptions.yDown}. */
  yDown: boolean;
  /** See {@link ViewOptions.background}. */
  background: string | null;
  /** See {@link ViewOptions.layers}. */
  layers: ViewOptions["layers"];
  /** See {@link ViewOptions.color}. */
  color: ViewOptions["color"];
  readonly #context: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;
  readonly #listening = new AbortController();
  #frame: number | undefined;

  constructor(world: World, canvas: HTMLCanvasElement | OffscreenCanvas, options: ViewOptions = {}) {
    const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key as keyof ViewOptions));
    if (unknown) throw new Error(`new View: ${unknown} is not an option here; those are ${OPTIONS.join(", ")}`);
    if (typeof world?.figures !== "function") throw new Error("new View: the first argument must be a World");
    const context = (canvas as HTMLCanvasElement | null)?.getContext?.("2d");
    if (!context) throw new Error("new View: the second argument must be a canvas that has no other kind of context");
    this.world = world;
    this.canvas = canvas;
    this.#context = context;
    this.center = options.center;
    this.zoom = options.zoom;
    this.yDown = options.yDown ?? world.pixelsPerMeter !== 1;
    this.background = options.background === undefined ? "#14171f" : options.background;
    this.layers = options.layers;
    this.color = options.color;
    if (options.drag !== false && "style" in canvas) {
      const pixel = (): number => canvas.width / canvas.clientWidth / this.#camera().zoom;
      enableDragging(world, canvas, (event) => [this.toWorld(event), pixel()], this.#listening.signal);
    }
  }

  /** On every frame: advances the world, draws it, and calls `onFrame` with the seconds that have passed. */
  start(onFrame?: (seconds: number) => void): this {
    let last: number | undefined;
    const tick = (now: number): void => {
      // First, so that a listener that throws does not end the sketch.
      this.#frame = requestAnimationFrame(tick);
      const seconds = Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME);
      last = now;
      this.world.advance(seconds);
      this.draw();
      onFrame?.(seconds);
    };
    this.stop();
    this.#frame = requestAnimationFrame(tick);
    return this;
  }

  /** Pauses what `start` began. */
  stop(): void {
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
  }

  /** Stops, lets go of what is being dragged, and no longer listens to the canvas. */
  close(): void {
    this.stop();
    this.#listening.abort();
  }

  /** The point of the world under an event of the mouse or the pointer on the canvas. */
  toWorld(event: { offsetX: number; offsetY: number }): { x: number; y: number } {
    const { width, height } = this.canvas;
    const [shownWidth, shownHeight] =
      "style" in this.canvas ? [this.canvas.clientWidth, this.canvas.clientHeight] : [width, height];
    const { x, y, zoom, sign } = this.#camera();
    return {
      x: x + ((event.offsetX / shownWidth - 0.5) * width) / zoom,
      y: y + (sign * (event.offsetY / shownHeight - 0.5) * height) / zoom,
    };
  }

  /** Draws the world as it stands. */
  draw(): void {
    const [context, { width, height }, { x, y, zoom, sign }] = [this.#context, this.canvas, this.#camera()];
    const [across, up] = [width / 2 / zoom, height / 2 / zoom];
    const area = { min: [x - across, y - up], max: [x + across, y + up] };
    const figures = this.world.figures(area, this.layers && { layers: this.layers });
    context.save();
    try {
      context.resetTransform();
      if (this.background !== null) {
        context.clearRect(0, 0, width, height);
        context.fillStyle = this.background;
        context.fillRect(0, 0, width, height);
      }
      context.setTransform(zoom, 0, 0, sign * zoom, width / 2 - x * zoom, height / 2 - sign * y * zoom);
      context.lineWidth = LINE_WIDTH / zoom;
      context.lineJoin = context.lineCap = "round";
      for (const figure of figures) this.#paint(figure, zoom);
    } finally {
      context.restore();
    }
  }

  #paint({ form, numbers, body, color }: Figure, zoom: number): void {
    const context = this.#context;
    context.fillStyle = context.strokeStyle = (body && this.color?.(body)) ?? color;
    context.beginPath();
    if (form === "circle" || form === "dot") {
      context.arc(numbers[0]!, numbers[1]!, numbers[2] ?? DOT_RADIUS / zoom, 0, 2 * Math.PI);
    } else {
      for (let index = 0; index < numbers.length; index += 2) context.lineTo(numbers[index]!, numbers[index + 1]!);
    }
    if (form === "loop") context.closePath();
    if (form !== "line" && form !== "loop") {
      context.globalAlpha = form === "dot" ? 1 : FILL_OPACITY;
      context.fill();
      context.globalAlpha = 1;
    }
    if (form !== "fill" && form !== "dot") context.stroke();
  }

  #camera(): { x: number; y: number; zoom: number; sign: number } {
    const { width, height } = this.canvas;
    const [isInPixels, sign] = [this.world.pixelsPerMeter !== 1, this.yDown ? 1 : -1];
    const zoom = this.zoom ?? (isInPixels ? 1 : width / WIDTH);
    const center =
      this.center ?? (isInPixels ? [width / 2 / zoom, height / 2 / zoom] : [0, sign * (MARGIN - height / 2 / zoom)]);
    const [x, y] = "x" in center ? [center.x, center.y] : center;
    return { x: x!, y: y!, zoom, sign };
  }
}
