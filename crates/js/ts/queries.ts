import type { Body } from "./body.js";
import type { PlacedGeometry } from "./geometry.js";
import type { Link, Particles, Point } from "./particles.js";
import type { Shape } from "./shape.js";
import type { BoxLike, Vec2, Vec2Like } from "./vec2.js";

/** Which shapes a query looks at. */
export interface QueryOptions {
  /** Only those in these groups. */
  mask?: number;
  /** Sensors too. */
  sensors?: boolean;
  /** Not those of these bodies. */
  exclude?: Iterable<Body>;
  /** For a ray: it also hits a shape on its way out. */
  backFaces?: boolean;
}

interface Spot {
  /** On the surface that was found. */
  readonly point: Vec2;
  /** Out of that surface. */
  readonly normal: Vec2;
  /** How far the ray or the cast went, or how far away the surface is. */
  readonly distance: number;
}

/** A shape that a query has found. */
export interface Hit extends Spot {
  readonly body: Body;
  readonly shape: Shape;
}

/** A point or a link that a query has found. */
export interface ParticleHit extends Spot {
  readonly particles: Particles;
  readonly part: Point | Link;
}

/** The queries of a world. They are right straight after any edit, and their lists have the nearest first. */
export interface Queries {
  /** The first shape on a segment. */
  raycast(from: Vec2Like, to: Vec2Like, options?: QueryOptions): Hit | null;
  /** All the shapes on a segment. */
  raycastAll(from: Vec2Like, to: Vec2Like, options?: QueryOptions): Hit[];
  /** The first shape that an outline meets as it moves by a translation. */
  castShape(shape: PlacedGeometry, translation: Vec2Like, options?: QueryOptions): Hit | null;
  /** All the shapes that it meets. */
  castShapeAll(shape: PlacedGeometry, translation: Vec2Like, options?: QueryOptions): Hit[];
  /** The shapes that cover a point. */
  queryPoint(point: Vec2Like, options?: QueryOptions): Hit[];
  /** The shapes that overlap a box. */
  queryBox(area: BoxLike, options?: QueryOptions): Hit[];
  /** The shapes that overlap an outline. */
  queryShape(shape: PlacedGeometry, options?: QueryOptions): Hit[];
  /** The shape nearest to a point, if one is within reach. */
  nearest(point: Vec2Like, reach: number, options?: QueryOptions): Hit | null;
  /** The points and links on a segment. */
  raycastParticles(from: Vec2Like, to: Vec2Like, options?: { mask?: number }): ParticleHit[];
  /** The points and links that overlap an outline. */
  queryParticles(shape: PlacedGeometry, options?: { mask?: number }): ParticleHit[];
}
