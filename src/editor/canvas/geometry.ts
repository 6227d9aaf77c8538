export interface XY {
  readonly x: number;
  readonly y: number;
}
export interface Rect extends XY {
  readonly width: number;
  readonly height: number;
}

export const GRID = 16;

export function snap(value: number): number {
  return Math.round(value / GRID) * GRID || 0;
}

export function overlaps(a: Rect, b: Rect): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}

export function encloses(outer: Rect, inner: Rect): boolean {
  return holds(outer, inner) && holds(outer, { x: inner.x + inner.width, y: inner.y + inner.height });
}

export function holds(rect: Rect, { x, y }: XY): boolean {
  return x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y <= rect.y + rect.height;
}

export function grow({ x, y, width, height }: Rect, margin: number): Rect {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

export function centreOf({ x, y, width, height }: Rect): XY {
  return { x: x + width / 2, y: y + height / 2 };
}

export function between(a: XY, b: XY): Rect {
  return {
    x: Math.min(a.x, b.x),
    y: Math.min(a.y, b.y),
    width: Math.abs(a.x - b.x),
    height: Math.abs(a.y - b.y),
  };
}

export function distance(a: XY, b: XY): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function boundsOf(rects: Iterable<Rect>): Rect | undefined {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of rects) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return left > right ? undefined : { x: left, y: top, width: right - left, height: bottom - top };
}

/** A wire, from an out-pin to an in-pin. */
export interface Curve {
  readonly start: XY;
  readonly end: XY;
}

/** How far a wire runs level from each pin before it bends. */
export function reachOf({ start, end }: Curve): number {
  const ahead = end.x - start.x;
  return Math.min(
    200,
    Math.max(Math.abs(ahead) / 2, Math.min(60, Math.abs(end.y - start.y) / 2), ahead < 0 ? 60 : 0),
  );
}

export function curveBounds(curve: Curve): Rect {
  const { x, y, width, height } = between(curve.start, curve.end);
  const overshoot = reachOf(curve) / 2;
  return { x: x - overshoot, y, width: width + 2 * overshoot, height };
}

export function curvePath(curve: Curve): string {
  const { start, end } = curve;
  const reach = reachOf(curve);
  return `M${start.x} ${start.y}C${start.x + reach} ${start.y} ${end.x - reach} ${end.y} ${end.x} ${end.y}`;
}

export function pointOnCurve(curve: Curve, t: number): XY {
  const { start, end } = curve;
  const eased = t * t * (3 - 2 * t);
  const swing = 3 * reachOf(curve) * t * (1 - t) * (1 - 2 * t);
  return { x: start.x + (end.x - start.x) * eased + swing, y: start.y + (end.y - start.y) * eased };
}

export function distanceToCurve(curve: Curve, point: XY): number {
  const SEGMENTS = 24;
  let nearest = Infinity;
  for (let i = 1, a = curve.start; i <= SEGMENTS; i++) {
    const b = pointOnCurve(curve, i / SEGMENTS);
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const along = Math.max(
      0,
      Math.min(1, ((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy || 1)),
    );
    nearest = Math.min(nearest, distance(point, { x: a.x + dx * along, y: a.y + dy * along }));
    a = b;
  }
  return nearest;
}
