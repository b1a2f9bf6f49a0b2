/** GitHub Actions reads commands from a job's output. */

export const onGitHubActions = (): boolean => process.env.GITHUB_ACTIONS === 'true';

/** A line that starts with `::`, or holds `##[` anywhere, would be obeyed. A zero-width space keeps it text. */
export function escapeWorkflowCommands(text: string): string {
  return text.replace(/^([\s\u0085]*:)(?=:)/gm, '$1\u200B').replaceAll('##[', '##\u200B[');
}
