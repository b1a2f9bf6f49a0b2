// app/route.js of a Next.js application.
export const dynamic = 'force-dynamic';

export async function GET() {
  await new Promise((resolve) => setTimeout(resolve, 400));
  return new Response('done');
}
