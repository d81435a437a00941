# Names that mean something in HTML, XML, Markdown, a terminal or an Actions log.
name: '<script>|"&'
params: {'<script>`n': 90}
scale: '<script>`n'
identities:
  "</svg><script>\e[31m\nnext": {kind: user}
fleets:
  '<script>|"&':
    policy: {extends: single-attempt, name: '<script>]]>', imitates: '<script src=x>'}
    jobs: '$<script>`n'
    steps:
      - comment: 1
expect:
  first_refusal.fleet: 'not <script>'
