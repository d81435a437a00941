# shellcheck shell=bash
# Compare the policies on cases/tournament, and print the table of docs/client.md
build_program
policies=paced,pygithub,octokit,octokit-tuned,adaptive,coordinated
echo "| Workload | ${policies//,/ | } |"
echo "|---|${policies//[^,]/}|" | sed 's/,/---|/g; s/|$/---|/'
for file in cases/tournament/*.yaml; do
  build/cao-sim compare "$file" --policy $policies --seeds 20 --no-capacity |
    awk -v name="$(basename "$file" .yaml)" '
      $2 ~ /^[0-9]+\/20$/ { row = row ($2 == "20/20" ? " **" $2 "**" : " " $2) "; " $3 "; " $NF " |" }
      END { print "| " name " |" row }'
done
