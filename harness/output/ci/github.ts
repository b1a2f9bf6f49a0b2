/** GitHub Actions reads commands from a job's output. */

export const onGitHubActions = (): boolean => process.env.GITHUB_ACTIONS === 'true';

/** GitHub obeys a line that starts with `::` or contains `##[`. A zero-width space prevents that. */
export function escapeWorkflowCommands(text: string): string {
  return text.replace(/^([\s\u0085]*:)(?=:)/gm, '$1\u200B').replaceAll('##[', '##\u200B[');
}
