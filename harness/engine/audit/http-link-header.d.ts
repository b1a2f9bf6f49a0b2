// The published types bring in Node's, which would hide any use of Node in portable code from the type checker.
declare module 'http-link-header' {
  const LinkHeader: { parse(header: string): { rel(name: string): { uri: string }[] } };
  export default LinkHeader;
}
