type Section = Readonly<Record<string, unknown>>;

export interface Profile {
  readonly restart: Section;
  readonly stop: Section;
  readonly survivors: 'leave' | 'kill';
  /** These are opt-in everywhere, so they apply only where the experiment has such a section. */
  readonly liveness?: Section;
  readonly startup?: Section;
  readonly readiness?: Section;
  readonly memory?: Section;
  /** Applies only where there is a deploy. */
  readonly deploy?: Section;
  /** Added to `stop` where there is a hook. */
  readonly withPreStop?: Section;
}
