// Draws the pools' arrays as they are, as points of light.

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec2 position;
layout(location = 1) in float fraction;
layout(location = 2) in float lane;
uniform mat2 view;
uniform float size;
uniform vec4 tint;
uniform bool rainbow;
out vec3 light;
void main() {
  gl_Position = vec4(view * position, 0, 1);
  gl_PointSize = size;
  vec3 hue = 0.55 + 0.45 * cos(6.2832 * (lane / 256.0 + 0.15 * fraction + vec3(0, 0.33, 0.67)));
  light = tint.a * (rainbow ? hue : tint.rgb);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision mediump float;
in vec3 light;
out vec4 colour;
void main() {
  colour = vec4(light * (1.0 - smoothstep(0.3, 0.55, length(gl_PointCoord - 0.5))), 1);
}`;

/** The part of a scene that must be on the screen, about its origin. */
export interface View {
  halfWidth: number;
  halfHeight: number;
  /** On an upright screen, its +X points up. */
  turns: boolean;
}

export interface Points {
  positions: Float32Array;
  /** In CSS pixels. */
  size: number;
  brightness: number;
  /** One colour for all, or what to make each one's from. */
  colour: [number, number, number] | { fractions?: Float32Array; tags: Uint32Array };
}

export class Painter {
  private readonly program: WebGLProgram;
  private readonly buffers: WebGLBuffer[];

  /** A context that was lost and restored needs a new painter. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly gl: WebGL2RenderingContext,
  ) {
    this.program = gl.createProgram();
    this.attach(gl.VERTEX_SHADER, VERTEX_SHADER);
    this.attach(gl.FRAGMENT_SHADER, FRAGMENT_SHADER);
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error(`The shaders did not link: ${gl.getProgramInfoLog(this.program) ?? ''}`);
    }
    gl.useProgram(this.program);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_COLOR);
    this.buffers = [gl.createBuffer(), gl.createBuffer(), gl.createBuffer()];
  }

  /** CSS pixels to a unit of a scene, at which all of it fits. */
  unit(view: View): number {
    const { clientWidth, clientHeight } = this.canvas;
    const [long, short] = this.isTurned(view)
      ? [clientHeight, clientWidth]
      : [clientWidth, clientHeight];
    return Math.min(long / view.halfWidth, short / view.halfHeight) / 2;
  }

  /** A way across and down the page, in CSS pixels, as a way in a scene. */
  toScene(view: View, across: number, down: number): [number, number] {
    const unit = this.unit(view);
    if (unit === 0) return [0, 0];
    return this.isTurned(view) ? [-down / unit, -across / unit] : [across / unit, -down / unit];
  }

  clear(view: View): void {
    const { canvas, gl } = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    const unit = this.unit(view);
    const [x, y] = [(2 * unit) / canvas.clientWidth, (2 * unit) / canvas.clientHeight];
    gl.uniformMatrix2fv(
      this.uniform('view'),
      false,
      this.isTurned(view) ? [0, y, -x, 0] : [x, 0, 0, y],
    );
    gl.clearColor(0.03, 0.04, 0.08, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
  }

  draw({ positions, size, brightness, colour }: Points): void {
    const { gl } = this;
    const plain = Array.isArray(colour);
    const [red, green, blue] = plain ? colour : [1, 1, 1];
    this.upload(0, 2, gl.FLOAT, positions);
    this.upload(1, 1, gl.FLOAT, plain ? undefined : colour.fractions);
    this.upload(2, 1, gl.UNSIGNED_INT, plain ? undefined : colour.tags);
    gl.uniform1f(this.uniform('size'), size * devicePixelRatio);
    gl.uniform4f(this.uniform('tint'), red, green, blue, brightness);
    gl.uniform1i(this.uniform('rainbow'), Number(!plain));
    gl.drawArrays(gl.POINTS, 0, positions.length / 2);
  }

  private isTurned({ turns }: View): boolean {
    return turns && this.canvas.clientHeight > this.canvas.clientWidth;
  }

  private uniform(name: string): WebGLUniformLocation | null {
    return this.gl.getUniformLocation(this.program, name);
  }

  private attach(type: number, source: string): void {
    const shader = this.gl.createShader(type);
    if (!shader) throw new Error('WebGL would not make a shader.');
    this.gl.shaderSource(shader, source);
    this.gl.compileShader(shader);
    this.gl.attachShader(this.program, shader);
  }

  private upload(
    attribute: number,
    width: number,
    type: number,
    data: ArrayBufferView | undefined,
  ): void {
    const { gl } = this;
    if (!data) {
      gl.disableVertexAttribArray(attribute);
      return;
    }
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers[attribute] ?? null);
    gl.bufferData(gl.ARRAY_BUFFER, data, gl.STREAM_DRAW);
    gl.vertexAttribPointer(attribute, width, type, false, 0, 0);
    gl.enableVertexAttribArray(attribute);
  }
}
