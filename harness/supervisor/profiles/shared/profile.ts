type Section = Readonly<Record<string, unknown>>;

export interface Profile {
  readonly restart: Section;
  readonly stop: Section;
  readonly survivors: 'leave' | 'kill';
  /** These two are opt-in everywhere, so they apply only where the experiment has such a section. */
  readonly liveness?: Section;
  readonly memory?: Section;
}
